see("module runs"); export const value = 7;
