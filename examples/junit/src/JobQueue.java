import java.util.ArrayDeque;

/** Holds at most {@code limit} jobs. */
public final class JobQueue {
  private final ArrayDeque<String> jobs = new ArrayDeque<>();
  private final int limit;

  public JobQueue(int limit) {
    this.limit = limit;
  }

  public boolean offer(String job) {
    return jobs.size() < limit && jobs.add(job);
  }

  /** The oldest job, or null. */
  public String take() {
    return jobs.pollFirst();
  }
}
