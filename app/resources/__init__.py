"""Files that ship with Sayso."""

import sys
from pathlib import Path

DEMO_SITE = Path(__file__).parent / "demo" / "demo.yaml"
SO101_SITE = DEMO_SITE.with_name("so101.yaml")
SPOKEN_COMMAND = Path(__file__).parent / "selftest" / "kitchen.flac"  # Flite's voice slt
BUNDLED = hasattr(sys, "_MEIPASS")  # running from an installer's bundle
