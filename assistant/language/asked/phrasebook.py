"""The ways to ask for each kind of change. Of the forms that fit, the first is taken.

A verb counts only where it gives the order, and never in "a clear picture" or "why we cancelled".
A line has the kinds, and then a form: [optional], [repeated]*, (either|or), a CLASS of words,
a <slot>, and "..." for any words. A form with no <task> is about "it".
"""

CLASSES = {
    "SET": "set|change|update|edit|make|put|add|give|fix|correct|move|push|extend|replace|rewrite",
    "CLEAR": "remove|delete|clear|drop|take [off]|get rid of|cancel|scrap|wipe|turn off|stop",
    "MARK": "mark|set|make|flag|put|change|count|consider|bump|move|treat",
    "MOVE": """move|push|postpone|reschedule|rebook|schedule|shift|defer|delay|bump|spread|bring|
        pull|slide|roll|carry|shove|kick|punt|put [off]|rearrange|space""",
    "DELETE": """delete|del|remove|drop|cancel|trash|erase|get rid of|scrap|bin|ditch|clear|wipe|
        kill|nuke|axe|scratch|discard|dump|chuck|toss|lose|throw (away|out)|forget [about]|
        call off|purge""",
    "TICK": "tick|check|cross|strike|mark|knock",
    "JOT": "add|put|save|append|jot [down]|note down|write|leave|make|stick|attach",
    "REMIND": "remind|nag|ping|nudge|alert|warn|keep (reminding|nagging)",
    "OTHER_VERB": """undo|redo|revert|complete|finish|close|re-?open|restore|rename|retitle|tag|
        label|skip|pause|resume|hide|snooze|mute|remind|swap|file|note|do|leave|keep|prioriti.e|
        deprioriti.e|merge|repeat|estimate|unhide|untag|unblock|untick""",
    "DONE": "done|completed?|finished|sorted|handled|dealt with|taken care of",
    "DID": """(finished|done) [with]|completed|did|sorted [out]|handled|dealt with|wrapped up|
        (took|taken) care of|knocked out|got through|attended""",
    "MOVED": "moved|pushed|rescheduled|postponed|rebooked|shifted|slipped|brought|changed",
    "CANCELLED": "cancell?ed|called off|scrapped",
    "HIGH": """[really|very|super|quite|pretty|more|most] (urgent|important|critical|high|p1|
        [a|my] (high|higher|highest|top|max|a) (priority|prio))""",
    "LOW": """(low|lower|lowest|not a) (priority|prio)|low|p3|p4|non-urgent|
        (not|less|no longer) [that|so|very] (urgent|important)""",
    "OFTEN": """daily|weekly|monthly|yearly|annual|annually|fortnightly|quarterly|(every|each) ...|
        repeat|repeating|recur|recurring|one-off""",
    "LENGTH": "[about|around|roughly|only|[more] like|at least] <length>",
    "IS": "('s|'re|is|are|was|were|has|have) [now|all|just|already|finally|actually|been|got]*",
    "NOT": "n't|not|no longer",
    "I": "[(i|we) ['ve|'m|'re|have|am|are]] [just|already|finally|also|now|all]*",
    "THEY": "I|(they|he|she) ['ve|'s|have|has] [just]",
    "OF": "of|for|on|from|off|to|in",
    "THE": "[the|a|an|my|all [the]|any|this|that]",
    "TEXT": "[(to|as|saying|that|with|about|-|,) ...|<quote>]",
    "MAY": "can|could|should|must|will|(has|have|needs) to",
    "TILL": "[until|till|to|on|by]",
    "EVER": "any more|anymore|after all",
}

# A detail of a task, what it is to set it, and what it is to take it away.
_DETAILS = (
    ("[due] dates?|deadlines?|time", "move", "undate"),
    ("notes?|description|comments?", "note+rewrite", "rewrite"),
    ("title|name|wording|spelling|typo", "rename", "rename"),
    ("priority", "raise+lower", "raise+lower"),
    ("tags?|labels?", "label", "unlabel"),
    ("[time] estimate", "estimate", "estimate"),
    ("reminders?|alerts?|alarms?", "remind", "mute+remind"),
    ("repeat|recurrence", "repeat", "repeat"),
    ("blockers?|dependency", "link", "link"),
)
_OF_DETAILS = "".join(
    f"""
    {clearing}  CLEAR THE [<word>] ({detail}) [<word>] OF <task>
    {clearing}  CLEAR <task> ({detail})
    {setting}   SET THE [<word>] ({detail}) OF <task> TEXT
    {setting}   SET THE ({detail}) ... (to|on|for) <task>
    {setting}   SET <task> ({detail}) TEXT
    """
    for detail, setting, clearing in _DETAILS
)

ORDERS = f"""
    undo            (undo|redo|revert|reverse) [...]|take (it|that) back|scratch that
    note            [JOT] THE [<word>] (note|comment) (to|on|for|in|against|under) <task> TEXT
    note            (annotate|(add|jot [down]|note down|write) (to|on|under)) <task> TEXT
    note            JOT ... ((to|in|into) the notes|as a note) OF <task>
    note            JOT [...] (to|in|into) <task> notes TEXT
    note            (note [down]|add [a note]) that ...|add a note
    lower           (MARK|drop) <task> [as|[down] to] LOW
    raise           MARK <task> [as|[up] to] HIGH
    raise+lower     (MARK|drop) <task> [as|to] ((medium|normal) [priority]|p2)
    raise           (prioriti.e|star|flag|(raise|up|increase|bump [up]) the priority OF) <task>
    raise           (raise|increase|bump [up]) <task> priority
    lower           (de-?prioriti.e|downgrade|(lower|reduce) the priority OF) <task>
    lower           (lower|reduce) <task> priority
    estimate        (give|estimate|make) <task> [at|as|take] LENGTH
    estimate        (allow|estimate|budget|put) LENGTH (for|on) <task>
    move            SET THE ([due] date|deadline|time) of <when> (to|for|on) <task>
    move            SET THE ([due] date|deadline|time) OF <task> (to|as|of|for) <when>
    move            SET <task> [a] ([due] date|deadline|time) (to|as|for|of) <when>
    {_OF_DETAILS}
    reopen          (re-?open|restore|recover|undelete|uncheck|untick|unmark|bring back) <task>
    reopen          MARK <task> [as] (not DONE|undone|incomplete|unfinished|open)
    reopen          (bring|put|get) <task> back
    complete        (MARK|tick) <task> [down] [as|to] DONE
    complete        (complete|finish|close [out]|tick|TICK (off|out)|mark DONE) <task>
    complete        TICK <task> (off|out)
    complete        mark <task> [as] (closed|paid|sent|booked|bought)
    complete        mark <task> [as] <deed>
    nothing         drop off <task>
    unlabel+undate  (remove|take|drop|clear) <task> (from|out of|off) ...
    unlabel+move    move <task> (out of|off) [the] <word> [project]
    undate          unschedule <task>
    delete+skip     DELETE <task>
    delete          take <task> off
    delete          throw <task> (out|away)
    delete+note     (merge|combine) <task>
    repeat          (make|set|have|change|switch|move|do) <task> [to|as|a|an] OFTEN [...]
    repeat          stop repeating <task>
    repeat          stop <task> ([from] (repeating|recurring)|after ...)
    repeat          repeat <task> [(OFTEN|until|on) [...]]
    skip            skip <task>
    pause+hide      (pause|resume|unpause|suspend|restart) <task>
    pause+hide      put <task> on (hold|pause) [[until|till|for] <when>]
    hide            (hide|unhide|park|shelve|don't show me) <task>
    remind+move+hide  snooze <task>
    mute+remind     (mute|silence|(stop (reminding|nagging)|don't (remind|nag)) me <word>) <task>
    remind+move     REMIND me (about|of) <task>
    remind+move     REMIND me <when> (about|of|before) <task>
    rename          (rename|retitle|reword|rephrase|shorten) <task> [(to|as) ...|<quote>]
    rename          call (it|that|<task> (task|one)) ...
    link            (make|set|mark) <task> [as] ([a] (sub-?tasks?|part) of|blocked by) ...
    link            (make|set|mark) <task> [as] (depend|dependent|wait|waiting) (on|for) ...
    link            (block|unblock|nest) <task> [(on|by|until|under) ...]
    link+move       do <task> after ...
    label           (tag|label) <task> ((as|with) ...|<mark> [...]|<word>)
    label           add <mark> to <task>
    label           add <task> to (<mark>|the <word> project|project <word>)
    unlabel         untag <task> [<mark>]
    move            (swap|switch|(find|pick) (another|a <word>) (day|time|slot) for) <task>
    move+label+link (MOVE|file|stick|assign|group) <task>
    move+rename     (change|update|edit|correct|replace) <task>
    move            (set|make|do|leave|save|plan|have) <task> [due|for|on|until|till|at] <when>
"""

NEWS = """
    link            [i] can't <word> <task> (until|before) ...
    reopen          <task> IS NOT [actually|really] DONE [yet|EVER]
    reopen          i (haven't|didn't|never) [actually|really] <word> <task> [yet|EVER]
    move            i need <task> DONE (by|on|for) <when>
    nothing         (i|we) ('ve|have) got <task>
    complete        I DID <task>
    complete        I managed to <verb> <task>
    complete        I got <task> DONE
    complete        [all] DONE|<task> ([IS] [all] DONE|(is|'s) over)
    move            THEY MOVED <task> (to|for|until) <when>
    move            <task> [IS|got] MOVED [back|forward|up] [to|until|for|by] <when>
    delete+skip+complete  THEY CANCELLED <task>
    delete+skip     <task> ([IS|got] CANCELLED|('s|is|are) off)
    delete+skip     <task> IS NOT (needed|happening|necessary|relevant|required) [EVER]
    delete+skip     no need for <task> [EVER]
    delete          I (don't|do not|won't) need [to [do]] <task> EVER
    delete          I no longer need [to [do]] <task>
    delete          <task> can (go|be (deleted|removed|dropped))
    skip            no <task> <when>
    undate          <task> (doesn't|don't|no longer) needs? a ([due] date|deadline|time)
    lower           <task> ((IS|(should|can) be) LOW|IS n't [that|so] HIGH) [EVER]
    raise           <task> (IS|(should|needs to) be) HIGH
    estimate        <task> ['ll|will|should|is going to|only|probably]* (takes?|needs?) [me] LENGTH
    estimate        <task> ('s|is) [only] [a|an] LENGTH [job|task|long]
    link            <task> [IS] (depends? on|blocked by|(waiting|has to wait) (for|on)) ...
    link            <task> IS ((part|a subtask) of ...|NOT blocked [...])
    link            ... blocks <task>
    repeat          <task> (IS|should [be]|repeats) OFTEN [...]
    label           <task> (belongs?|goes|go|should (be|go)) (in|under|to|into) ...
    rename          <task> should (say|read|be called) ...
    move            <task> ('s|is|are|(will|should|can) be) [actually|now|due|on|at|for]* <when>
    move            <task> MAY [only] (wait|go|move|slip|do|happen|be (done|in|moved)) TILL <when>
    move            i ('ll|will|'m going to|'d (rather|prefer to)) (do|tackle) <task> [on] <when>
    move            <task> IS NOT due (until|till) <when>
    raise           <task> ((high|top) priority|p1)
    move            <task> (to|→|->) <when>
    complete        I <deed> [up|off|out|in|to|with] <task>
    complete        <task> [IS] <deed> [up|off|out|in]
"""
