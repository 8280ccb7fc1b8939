package io.stayput.benchmarks.resize;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.function.Predicate;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** What this process, with its broker, has used so far. */
record Usage(double seconds, double cpuSeconds, long connections, long adminCalls) {
  private static final MBeanServer BEANS = ManagementFactory.getPlatformMBeanServer();
  private static final Set<String> DATA_AND_BACKGROUND =
      Set.of(
          "Produce",
          "Fetch",
          "FetchConsumer",
          "FetchFollower",
          "BrokerHeartbeat",
          "AddPartitionsToTxn",
          "AddPartitionsToTxnVerification",
          "WriteTxnMarkers");

  static Usage now() {
    return new Usage(
        System.nanoTime() / 1e9,
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime() / 1e9,
        sum(
            "kafka.server:type=socket-server-metrics,listener=CLIENT,networkProcessor=*",
            "connection-creation-total",
            name -> true),
        sum(
            "kafka.network:type=RequestMetrics,name=RequestsPerSec,*",
            "Count",
            name -> !DATA_AND_BACKGROUND.contains(name.getKeyProperty("request"))));
  }

  static Usage of(Runnable work) {
    Usage start = now();
    work.run();
    return now().minus(start);
  }

  Usage minus(Usage other) {
    return new Usage(
        seconds - other.seconds,
        cpuSeconds - other.cpuSeconds,
        connections - other.connections,
        adminCalls - other.adminCalls);
  }

  /** The bytes of the heap that are in use after a collection. */
  static long liveHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  static int threads() {
    return ManagementFactory.getThreadMXBean().getThreadCount();
  }

  private static long sum(String pattern, String attribute, Predicate<ObjectName> counted) {
    try {
      long sum = 0;
      for (ObjectName name : BEANS.queryNames(new ObjectName(pattern), null)) {
        sum += counted.test(name) ? ((Number) BEANS.getAttribute(name, attribute)).longValue() : 0;
      }
      return sum;
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
