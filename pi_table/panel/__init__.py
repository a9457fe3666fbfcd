"""What a press means in the game, and what the lights and the piezo show. May import `game`."""
