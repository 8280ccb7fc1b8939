package io.stayput.resize.engine;

import io.stayput.resize.ResizeRequest;
import io.stayput.resize.cluster.Names;
import io.stayput.resize.cluster.Topic;
import java.util.List;

/** Grows inputs, or waits for whatever manages them to. */
record InputGrowth(Session session, ResizeRequest request, Run run) {
  void grow(List<String> inputs) {
    int count = request.partitions();
    if (request.externalGrow()) {
      run.await(
          "someone to set the partitions to " + count,
          () ->
              session.topics().describe(inputs).values().stream()
                  .filter(topic -> topic.partitions() < count)
                  .map(Topic::name)
                  .toList());
    }
    run.step("Growing " + Names.some(inputs), 0);
    session.topics().grow(inputs, count);
  }
}
