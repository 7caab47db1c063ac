from courseware.cli import run

run()
