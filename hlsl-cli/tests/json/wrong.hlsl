float x = 1;
float x;
