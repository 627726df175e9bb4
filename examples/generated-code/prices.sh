price_small=5
price_large=9
