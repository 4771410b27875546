"""Does one policy permit more than another? For `diff`, dead rules, fixes and `compile`."""
