package io.stayput.resize.engine;

import io.stayput.keys.KeyReader;
import io.stayput.resize.cluster.Connection;
import io.stayput.resize.cluster.ControlLog;
import io.stayput.resize.cluster.Groups;
import io.stayput.resize.cluster.LogReader;
import io.stayput.resize.cluster.Throttle;
import io.stayput.resize.cluster.Topics;
import io.stayput.resize.plan.InputCheck;
import io.stayput.resize.state.Scratch;
import java.time.Duration;
import org.apache.kafka.common.IsolationLevel;

/** The clients and working memory of one command. */
record Session(
    Connection connection,
    Topics topics,
    Groups groups,
    ControlLog control,
    LogReader reader,
    InputCheck inputs,
    Scratch scratch,
    Throttle throttle,
    Duration timeout)
    implements AutoCloseable {

  static Session open(
      Connection connection, ControlLog control, long bytesPerSecond, Duration timeout) {
    Throttle throttle = new Throttle(bytesPerSecond);
    Topics topics = new Topics(connection);
    LogReader reader = new LogReader(connection, IsolationLevel.READ_COMMITTED, throttle, timeout);
    InputCheck inputs = new InputCheck(topics, reader, control, connection.keys());
    return new Session(
        connection,
        topics,
        new Groups(connection),
        control,
        reader,
        inputs,
        new Scratch(),
        throttle,
        timeout);
  }

  KeyReader keys() {
    return connection.keys();
  }

  @Override
  public void close() {
    reader.close();
    scratch.close();
  }
}
