"""LTI 1.3: assignments that open from Canvas or Moodle, and send their points back."""
