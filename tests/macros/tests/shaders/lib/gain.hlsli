static const int GAIN = 3;
