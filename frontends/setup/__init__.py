"""The `setup` command: a short guided talk. Each step saves as soon as it has worked."""

import config
from assistant.errors import UserError
from frontends.setup import env_file, login, model, phone, sync
from frontends.setup.talk import say

# Answers can be piped in this order, so a new step goes last.
STEPS = {"Model": model.step, "Phone": phone.step, "Reminders": login.step, "Sync": sync.step}


def run() -> int:
    config.settings()  # a bad setting is named before the first question
    say("Task Agent setup. Enter skips a step, or keeps what you have.")
    failed = False
    try:
        for number, (title, step) in enumerate(STEPS.items(), 1):
            say()
            say(f"Step {number} of {len(STEPS)}: {title}")
            try:
                failed |= not step()
            except (UserError, OSError) as error:
                say(str(error))
                failed = True
    except KeyboardInterrupt:
        say()
        say("Stopped. What was already set is kept.")
        raise
    say()
    if env_file.path().exists():
        say(f"Your settings are in {env_file.path()}")
    say('Start with "task-agent", or check everything with "task-agent doctor".')
    return int(failed)
