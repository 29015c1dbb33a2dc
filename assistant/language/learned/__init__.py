"""A small learned reader for the ways of saying things that no exact form covers.

`words` splits a message, `mentions` finds the tasks that it names, and `pieces` marks its dates
and lengths. What is left is a shape, such as "push <task> to <when>". `model` says which intent
has that shape and which of its words that intent does not explain, and `hearing` ties them up.
The model is trained on the sentences in training/.
"""
