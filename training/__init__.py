"""The sentences that the learned reader is trained on, and its trainer. See README.md here."""
