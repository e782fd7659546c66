using Element = float;
