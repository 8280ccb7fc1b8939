#!/usr/bin/env bash
# Runs a command as the owner of the working directory.
exec setpriv --reuid "$(stat -c %u .)" --regid "$(stat -c %g .)" --clear-groups "$@"
