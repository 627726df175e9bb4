/* The code under test: a queue that holds two jobs. */
#include <stdlib.h>

enum { CAPACITY = 2 };

struct queue {
  int jobs[CAPACITY];
  int size;
};

static void store(struct queue *queue, int job) {
  if (queue->size >= CAPACITY) abort();
  queue->jobs[queue->size++] = job;
}

/* Returns whether the job was taken. */
static int offer(struct queue *queue, int job) {
  if (queue == NULL) return 0;
  if (queue->size == CAPACITY) return 0;
  store(queue, job);
  return 1;
}
