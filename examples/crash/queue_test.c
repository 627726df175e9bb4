#include "heni_crash.h"
#include "queue.h"

int main(void) {
  struct queue full = {{1, 2}, 2};

  heni_record_crash_probe("offer-to-full");
  if (offer(&full, 3)) return 1;

  heni_record_crash_probe("offer-to-null");
  if (offer(NULL, 3)) return 1;

  heni_record_crash_probe("done");
  return 0;
}
