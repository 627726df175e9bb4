import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class JobQueueTest {
  @Test
  void refusesWhenFull() {
    JobQueue queue = new JobQueue(1);
    assertTrue(queue.offer("first"));
    assertFalse(queue.offer("second"), "a full queue took a job");
  }

  @Test
  void givesNullWhenEmpty() {
    assertNull(new JobQueue(1).take());
  }
}
