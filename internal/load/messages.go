package load

import "github.com/contract-gate/contract-gate/contract"

// answeredFor returns the files with a message, or with its payload, that a document's topics or a
// library's components stand for. The comparison of those covers such a file, as a sender's
// contract or as a consumer's own copy.
func (l *loader) answeredFor(documents []*document) map[*contract.Source]bool {
	files := map[*contract.Source]bool{}
	for _, d := range documents {
		if d.Service == nil {
			continue
		}
		for _, m := range messagesOf(d.Service) {
			places := []contract.Origin{m.Origin}
			if m.Payload != nil {
				places = append(places, m.Payload.Place())
			}
			for _, place := range places {
				if l.Exempt == nil || contract.AnswersFor(d.Service.Path, place.File(), l.Exempt) {
					files[place.Source] = true
				}
			}
		}
	}
	return files
}

func messagesOf(service *contract.Service) []*contract.Message {
	messages := contract.Messages(service.Channels)
	for _, component := range service.Components {
		if component.Message != nil {
			messages = append(messages, component.Message)
		}
	}
	return messages
}
