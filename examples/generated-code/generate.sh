# Writes prices.sh from prices.txt.
while read -r size price; do echo "price_$size=$price"; done <prices.txt >prices.sh
