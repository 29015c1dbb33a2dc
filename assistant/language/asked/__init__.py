"""Which changes a message asks for, and of which tasks.

This bounds a model that has read other people's text. It need not say what the user wants, only
what they could have meant: a miss costs a question, and nothing here makes a change.

`parts` cuts a message up, and `forms` matches each part against the `phrasebook`. `clauses` puts
the two together, with `mentions` for the tasks and `days` for the dates. `proposals` reads an
answer to the model, such as "ok, do that".
"""
