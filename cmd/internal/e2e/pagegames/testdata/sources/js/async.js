see("async script");
