package example.producer;

import java.io.InputStream;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends a record for each key. Its arguments are {@code HOST:PORT TOPIC KEY...}. */
public final class Send {
  private Send() {}

  public static void main(String[] args) throws Exception {
    Properties config = new Properties();
    try (InputStream file = Send.class.getResourceAsStream("/producer.properties")) {
      config.load(file);
    }
    config.put("bootstrap.servers", args[0]);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (String key : List.of(args).subList(2, args.length)) {
        int partition = producer.send(new ProducerRecord<>(args[1], key, "")).get().partition();
        System.out.println(key + "\t" + partition);
      }
    }
  }
}
