package dev.kpart.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs one job on several threads and rethrows the first failure as it was thrown. */
public final class Parallel {
  private Parallel() {}

  /** One numbered item's part of a job, with the state of the thread that it falls to. */
  public interface Step<S> {
    void run(S state, int item);
  }

  /** Hands each item to the next free thread, and returns the threads' states. */
  public static <S> List<S> share(int threads, int items, Supplier<S> stateOfThread, Step<S> step) {
    AtomicInteger next = new AtomicInteger();
    return run(
        threads,
        thread -> {
          S state = stateOfThread.get();
          for (int item = next.getAndIncrement(); item < items; item = next.getAndIncrement()) {
            step.run(state, item);
          }
          return state;
        });
  }

  /** Calls the job once per thread, with the thread's number, and returns the results in order. */
  public static <T> List<T> run(int threads, IntFunction<T> job) {
    if (threads == 1) {
      return List.of(job.apply(0));
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<T>> futures =
          IntStream.range(0, threads).mapToObj(t -> pool.submit(() -> job.apply(t))).toList();
      List<T> results = new ArrayList<>();
      for (Future<T> future : futures) {
        results.add(future.get());
      }
      return results;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IncompleteException("Interrupted before the work was done.", e);
    } finally {
      pool.shutdownNow();
    }
  }
}
