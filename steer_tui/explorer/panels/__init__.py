"""Each panel draws a part of the scene as lines of spans, and holds no state of its own."""
