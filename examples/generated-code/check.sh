. ./prices.sh
[ "$price_small" -lt "$price_large" ] || { echo "small must cost less than large"; exit 1; }
