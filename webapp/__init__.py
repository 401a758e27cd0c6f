"""Tonetrace: Mandarin tone practice."""

import os

# ONNX Runtime would send usage events to Microsoft. It reads this once, when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
