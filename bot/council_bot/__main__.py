from council_bot.main import main

main()
