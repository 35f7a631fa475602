// Reads topics as a member of a group, and prints "handled VALUE GROUP PARTITION" for each record.
// Usage: read HOST:PORT GROUP TOPIC...
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/Shopify/sarama"
)

type printer struct{}

func (printer) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (printer) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (printer) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for message := range claim.Messages() {
		fmt.Printf("handled %s %s %d\n", message.Value, os.Args[2], message.Partition)
		session.MarkMessage(message, "")
	}
	return nil
}

func main() {
	config := sarama.NewConfig()
	config.Version = sarama.V2_1_0_0
	config.Consumer.Group.Session.Timeout = 45 * time.Second
	// Without it, Debian's Sarama commits with version 1 of the request, which Kafka 4 has removed.
	config.Consumer.Offsets.Retention = time.Hour
	group, err := sarama.NewConsumerGroup([]string{os.Args[1]}, os.Args[2], config)
	if err != nil {
		log.Fatal(err)
	}
	for {
		if err := group.Consume(context.Background(), os.Args[3:], printer{}); err != nil {
			log.Print(err)
			time.Sleep(time.Second)
		}
	}
}
