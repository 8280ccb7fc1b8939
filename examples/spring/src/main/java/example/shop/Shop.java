package example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafkaStreams;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;

/**
 * Takes lines of {@code CUSTOMER ORDER}, writes a receipt for each, and counts them by customer.
 */
@SpringBootApplication
@EnableKafkaStreams
@SuppressWarnings("FutureReturnValueIgnored") // KafkaTemplate logs a failed send.
public class Shop implements CommandLineRunner {
  private final KafkaTemplate<String, String> kafka;

  Shop(KafkaTemplate<String, String> kafka) {
    this.kafka = kafka;
  }

  public static void main(String[] args) {
    SpringApplication.run(Shop.class, args);
  }

  @Override
  public void run(String... args) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(line -> line.split(" ", 2))
        .forEach(words -> kafka.send("purchases", words[0], words[1]));
  }

  @KafkaListener(topics = "purchases", groupId = "receipts", concurrency = "2")
  void writeReceipt(ConsumerRecord<String, String> purchase) {
    kafka.send("receipts", purchase.key(), purchase.value()).join();
  }

  @Bean
  KStream<String, String> countPurchases(StreamsBuilder builder) {
    KStream<String, String> purchases =
        builder.stream("purchases", Consumed.with(Serdes.String(), Serdes.String()));
    purchases
        .groupByKey()
        .count(Materialized.as("counts"))
        .toStream()
        .mapValues(Object::toString)
        .to("purchase-counts", Produced.with(Serdes.String(), Serdes.String()));
    return purchases;
  }
}
