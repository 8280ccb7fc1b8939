package io.stayput.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class EmbeddedBrokerIT {
  @Test
  void newPartitionsAcceptWritesWithoutARetry() throws Exception {
    String topic = TestCluster.uniqueName("fresh");
    TestCluster.createTopic(topic, 3);
    TestCluster.growTopic(topic, 8);
    Map<String, Object> config = TestCluster.clientConfig();
    config.put("retries", 0);

    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (int partition = 0; partition < 8; partition++) {
        var sent = producer.send(new ProducerRecord<>(topic, partition, "key", "value"));
        assertThat(sent.get().offset()).isZero();
      }
    }
  }

  @Test
  void advertisesLoopbackOnly() throws Exception {
    assertThat(TestCluster.admin().describeCluster().nodes().get())
        .singleElement()
        .satisfies(node -> assertThat(node.host()).isEqualTo("127.0.0.1"));
  }
}
