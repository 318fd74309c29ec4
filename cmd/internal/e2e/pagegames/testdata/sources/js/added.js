see("added script");
