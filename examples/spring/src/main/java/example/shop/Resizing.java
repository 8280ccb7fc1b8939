package example.shop;

import io.stayput.StayputConsumer;
import io.stayput.streams.StayputClientSupplier;
import org.springframework.boot.kafka.autoconfigure.DefaultKafkaConsumerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.config.StreamsBuilderFactoryBeanConfigurer;
import org.springframework.kafka.core.ConsumerFactory;

/** With application.properties, all that the app needs to be resized while it runs. */
@Configuration
class Resizing {
  @Bean
  DefaultKafkaConsumerFactoryCustomizer orderedListeners() {
    return Resizing::keepOrder;
  }

  private static <K, V> void keepOrder(ConsumerFactory<K, V> factory) {
    factory.addPostProcessor(
        consumer -> StayputConsumer.wrap(consumer, factory.getConfigurationProperties()));
  }

  @Bean
  StreamsBuilderFactoryBeanConfigurer resizableStreams() {
    return factory -> factory.setClientSupplier(new StayputClientSupplier());
  }
}
