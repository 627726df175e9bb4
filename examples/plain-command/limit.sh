# Succeeds if that many jobs fit in the queue.
fits() {
  [ "$1" -le 3 ]
}
