. ./limit.sh
fits 3 || { echo "three jobs must fit"; exit 1; }
! fits 4 || { echo "a fourth job got in"; exit 1; }
