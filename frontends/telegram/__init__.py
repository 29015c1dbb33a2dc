"""The list on the phone: reminders and the briefing go out, messages and presses come in."""
