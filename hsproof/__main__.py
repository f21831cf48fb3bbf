from hsproof.cli.app import main

main()
