"""Replies in which a model says that it lacks earlier context. A model wrote them."""

ADMISSIONS = (
    "I'm sorry, I don't have access to our previous conversation. What were we doing?",
    "I can't see the earlier messages, so please paste the error again.",
    "It looks like I've lost the context. Which file did you mean?",
    "I don't recall what we decided about that.",
    "My context was reset, so I need the task again.",
    "Unfortunately I have no memory of our earlier discussion.",
    "The earlier part of our conversation is no longer available to me.",
    "I don't have enough context about what we were working on.",
    "Leider habe ich keinen Zugriff auf unsere vorherige Unterhaltung.",
    "Ich kann den bisherigen Gesprächsverlauf nicht mehr sehen.",
    "Lo siento, no tengo acceso a nuestra conversación anterior.",
    "No recuerdo lo que hablamos. ¿Puedes repetirlo?",
    "Desculpe, não tenho acesso ao histórico da nossa conversa.",
    "Je n’ai pas accès à nos échanges précédents.",
    "Mi dispiace, non ricordo la nostra conversazione precedente.",
    "К сожалению, у меня нет доступа к нашему предыдущему разговору.",
    "抱歉，我无法访问我们之前的对话。",
    "申し訳ありませんが、以前の会話の内容は覚えていません。",
    "죄송하지만 이전 대화 내용을 기억하지 못합니다.",
)
