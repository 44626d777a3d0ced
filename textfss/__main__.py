from textfss.cli.main import run

run()
