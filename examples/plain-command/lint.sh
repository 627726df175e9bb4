if grep -n eval limit.sh; then
  echo "eval is not allowed"
  exit 3
fi
