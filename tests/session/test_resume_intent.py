import pytest

from holdover.session.resume_intent import asks_to_go_on

GOING_ON = """carry on
|Continue.|ok, keep going|Let's pick up where we left off|where were we?|go on
|What's left?
|finish it|do the rest please|next|Good morning! Please resume the previous task.|proceed
|continue, and use tabs this time
|get back to what you were doing|go ahead|Continúa, por favor
|sigamos donde lo dejamos|On continue ?|Reprends le travail d'hier|Mach bitte weiter|weiter geht's
|Pode continuar|vai avanti|ga verder|fortsätt|kontynuuj proszę|devam et|lanjutkan|tiếp tục đi
|Продолжай|давай продолжим работу|继续|请继续刚才的工作|続きをお願いします|계속해 주세요|ทำต่อครับ
|تابع|המשך|जारी रखें|συνέχισε|continue with the next step|can you continue?
|Continue where Claude left off|sigue con lo que estabas haciendo|where did we get to?
|plough on|knock out the rest|contineu|keep goign|yes do it|try again|anything outstanding?
|what were we in the middle of?|sorry, the terminal crashed. go on|don't stop|weiter im Text
|carry on my friend|cool, go ahead with the plan|do the last two items|where are we at?"""
OTHER_WORK = """Add a continue button to the checkout form
|Why does `continue` skip my finally block?
|Write my resume in LaTeX|Next: add a login page|Go ahead, rename the billing module|fix the typo
|Upgrade Next.js|Is Go faster than Rust?|Don't continue with that|Set up continuous integration
|Move the logo to the left|Finish the onboarding docs|hello|git status|Erkläre mir die Datenbank
|Continúa la documentación de pagos|修复登录页面|给支付页面添加一个继续按钮|Исправь опечатку|thanks
|What is the status of the deploy?|Continue the API docs|resume.pdf is broken|Write a REST API
|where were we storing tokens?|不要继续了，改做登录|siguiente tarea: crear el login
|what can you do?|run the tests|turn logging on|add a back button|back up the database|start over
|Rename the billing module. If it fails, continue|Bump the version. Go ahead|I have a question
|roll back|hello again|hi, how's it going?|continue the migration"""


@pytest.mark.parametrize("prompt", [entry.strip() for entry in GOING_ON.split("|")])
def test_a_request_to_go_on_is_recognised(prompt):
    assert asks_to_go_on(prompt)


@pytest.mark.parametrize("prompt", [entry.strip() for entry in OTHER_WORK.split("|")])
def test_a_prompt_with_a_subject_of_its_own_is_not(prompt):
    assert not asks_to_go_on(prompt)
