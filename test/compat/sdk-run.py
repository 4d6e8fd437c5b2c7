"""Runs one prompt through DSH's Python SDK, and prints the outcome as JSON. Arguments: the options as JSON, the prompt."""
import json
import subprocess
import sys

from deepseek_harness import DeepSeekHarness

printed = {"stdout": [], "stderr": []}


def recorded(stream, lines):
    for line in stream:
        lines.append(line)
        yield line


class RecordingPopen(subprocess.Popen):
    """The SDK skips a line that is not JSON, and keeps stderr to itself."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.stdout = recorded(self.stdout, printed["stdout"])
        self.stderr = recorded(self.stderr, printed["stderr"])


subprocess.Popen = RecordingPopen

with DeepSeekHarness(initialize_timeout_seconds=120, **json.loads(sys.argv[1])) as harness:
    result = harness.run(sys.argv[2])

print(json.dumps({"answer": result.final_response, **printed}))
