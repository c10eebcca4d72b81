from pacproofs.cli.main import main

main(prog_name="pacproofs")
