"""What is on each screen. They are imported when one is asked for, so that an add needs none."""
