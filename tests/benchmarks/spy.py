"""The command line, with each request to Trilium appended to a file: `spy FILE ARGUMENTS`."""

import json
import sys

from bridge.cli import main
from bridge.trilium.transport import Transport


def spy(log):
    stream = Transport.stream

    def logged(self, method, path, body=None, validator=None):
        log.write(json.dumps([method, path, body]) + "\n")
        return stream(self, method, path, body, validator)

    Transport.stream = logged


if __name__ == "__main__":
    with open(sys.argv.pop(1), "a", buffering=1) as file:  # noqa: PTH123
        spy(file)
        main()
