"""The verbs that tasks begin with, and their forms."""

from functools import cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERBS = _words(
    """add adjust analyse analyze answer apply approve archive arrange ask assemble attend audit
    back bake bathe begin bill bleed book borrow bring brush build buy calculate call cancel carry
    catch change charge chase check choose claim clean clear close collect compare compile complete
    configure confirm congratulate contact cook copy create cut debug decide declutter decorate
    defrost delete deliver deploy deposit descale design discuss dispute do document donate download
    draft draw drink drive drop dry dust eat edit email empty enroll enrol exchange exercise export
    facetime feed fetch file fill finalise finalize find finish fix fly fold follow forward freeze
    gather get give go grab grade hand hang head help hire hoover implement inform inspect install
    interview investigate invite invoice iron jog join learn leave let listen load lock look mail
    make mark measure meditate meet mend merge message migrate mop move mow notify nudge oil open
    order organise organize outline pack paint patch pay phone pick ping pitch plan plant play
    polish post practice practise prep prepare present print proofread prune publish pull pump
    purchase put rake reach read rebook reconcile record recycle redo refactor refill register
    rehearse release remove renew rent repair replace reply report repot request reschedule research
    reserve reset respond restock return review revise rewrite ring rotate rsvp run save scan
    schedule scrub see sell send service set sew share sharpen ship shop shovel shred sign sketch
    sort speak start stop stretch study submit swap sweep swim switch sync take talk teach tell test
    text thank thaw throw tidy track train transfer translate trim try turn unclog unload unpack
    unsubscribe update upgrade upload vacuum verify visit vote wake walk wash watch water weed wipe
    wire wish withdraw work wrap write"""
)
# The rest may as well open an order to this program, or to some other.
ERRANDS = VERBS - _words(
    """add back calculate cancel change clear close complete delete drop edit find help leave let
    mark move open play remove reschedule speak start stop switch tell thank translate turn
    wish"""
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in """began:begin brought:bring built:build bought:buy caught:catch chose:choose did:do
    drew:draw drank:drink drove:drive ate:eat fed:feed found:find flew:fly froze:freeze got:get
    gave:give given:give went:go hung:hang left:leave made:make met:meet paid:pay rang:ring ran:run
    saw:see sold:sell sent:send spoke:speak swept:sweep swam:swim took:take taken:take taught:teach
    told:tell threw:throw woke:wake withdrew:withdraw bled:bleed rung:ring seen:see eaten:eat
    spoken:speak wrote:write written:write rewrote:rewrite had:have""".split()
)
SAME_IN_THE_PAST = _words("cut let put read proofread reset set")

# Reaching a person. "Mom called" does not say that I called her.
CONTACTING = _words(
    "call phone ring facetime talk speak contact email text message ping reply respond ask tell"
)
# Doing one of a group's verbs does any of the others.
_ALIKE = (
    _words("buy get grab pick purchase order collect fetch restock"),
    _words("send email mail post submit ship file hand turn"),
    _words("call phone ring facetime talk speak contact"),
    _words("email text message ping reply respond answer contact"),
    _words("book schedule reserve arrange make"),
    _words("clean tidy wash scrub"),
    _words("fix repair mend"),
    _words("go attend visit see meet have"),
    _words("take give have"),
    _words("change replace swap"),
    _words("drop return give bring"),
    _words("write draft"),
)
# What people do to a task that is named by a thing alone, as in "signed the permission slip".
_FINISHING = frozenset().union(*_ALIKE[:2], *_ALIKE[5:]) - {"draft"} | _words(
    "pay sign renew fill empty fold water feed walk mow pack print publish deliver"
)
# These come before an event or a dose, and leave it still to happen.
PREPARING = _ALIKE[0] | _ALIKE[4] | _words("pay sign pack print renew")


@cache
def _forms() -> dict[str, str]:
    forms = {}
    for verb in VERBS:
        for stem in (verb, verb.removesuffix("e"), verb + verb[-1]):
            forms[f"{stem}ed"] = forms[f"{stem}ing"] = verb
        if verb.endswith("y"):
            forms[f"{verb[:-1]}ied"] = verb
    return forms | _IRREGULAR


def base(word: str) -> str:
    """ "buy" for "bought" and "buying". A word that is not a known verb's form stays as it is."""
    return word if word in VERBS else _forms().get(word, word)


def is_known(word: str) -> bool:
    return base(word) in VERBS


def is_past(word: str) -> bool:
    if word in VERBS or word.endswith("eed"):
        return False
    return word in _IRREGULAR or (len(word) > 4 and word.endswith("ed"))


def is_past_of(past: str, verb: str) -> bool:
    """Also for a verb that is not known: "greased" is the past of "grease"."""
    regular = (f"{verb}d", f"{verb}ed", f"{verb}{verb[-1:]}ed", f"{verb[:-1]}ied")
    return past in regular or _IRREGULAR.get(past) == verb


def verb_of(title: str) -> str | None:
    """The verb that a title begins with."""
    first = title.partition(" ")[0].lower()
    return first if first in VERBS else None


def finishes(past: str, title: str) -> bool:
    """Whether having done `past` to a task's subject is having done the task."""
    done, wanted = base(past), verb_of(title)
    if is_past_of(past, title.partition(" ")[0].lower()):
        return True
    if wanted in (None, "do"):
        return done in _FINISHING
    return done == wanted or any({done, wanted} <= group for group in _ALIKE)
