"""What each of the learned reader's intents calls for. Loaded only when no exact form is sure.

An intent is a file of sentences in training/sentences/, and a function here with `@meaning`.
"""
