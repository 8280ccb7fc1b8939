package io.stayput.acceptance;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Sends records and returns each one's partition, with the mean bytes of a batch. It runs in a
 * class loader with another Kafka client, so only JDK types go in and out.
 */
public record IsolatedSender(
    Map<String, Object> config, String topic, List<byte[]> keys, int valueBytes)
    implements Callable<Map.Entry<List<Integer>, Double>> {

  @Override
  public Map.Entry<List<Integer>, Double> call() throws Exception {
    try (var producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      byte[] value = new byte[valueBytes];
      List<Future<RecordMetadata>> sends = new ArrayList<>();
      for (byte[] key : keys) {
        sends.add(producer.send(new ProducerRecord<>(topic, key, value)));
      }
      producer.flush();

      List<Integer> partitions = new ArrayList<>();
      for (var send : sends) {
        partitions.add(send.get().partition());
      }
      var batchBytes =
          producer.metrics().values().stream()
              .filter(metric -> metric.metricName().name().equals("batch-size-avg"))
              .findAny()
              .orElseThrow();
      return Map.entry(partitions, (Double) batchBytes.metricValue());
    }
  }
}
