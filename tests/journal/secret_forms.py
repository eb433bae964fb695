"""Ways to write a secret. `@@` stands for a password and `##` for a hexadecimal key."""

FORMS = r"""
mysql -p@@ -u root db
curl -u admin:7@@ https://a.example.com
curl -su admin:@@ https://a.example.com
az login -u me -p @@
podman login -u me -p '@@' quay.io
mongosh -u admin -p @@ db
sqlcmd -U sa -P @@
ssh db "mysqldump -uroot -p@@ shop"
Run `redis-cli -h cache -a @@ ping` and tell me what's wrong
echo @@ | docker login -u me --password-stdin
gh secret set DB_PASSWORD --body @@
psql -c "ALTER USER app PASSWORD '@@'"
curl -H "Authorization: ##" https://a.example.com
curl "https://a.example.com/v1?key=##"
git clone https://##@github.com/a/b
curl -b session=## https://a.example.com
htpasswd -bc users ann @@
openssl pkcs12 -export -passout pass:@@
smbclient //nas/share -U ann%@@
sqlplus scott/@@@orcl
aws configure set aws_secret_access_key ##
DB_PASSWORD_PROD=@@
API_KEY_2=##
export DBPASS=@@
PASSWORD=Ab(@@
**Password:** @@
The password for staging is @@
here is the API key for staging: ##
- name: DB_PASSWORD\n  value: @@
define('DB_PASSWORD', '@@');
ENV DB_PASSWORD @@
machine a.example.com login me password @@
user:@@@tcp(db:3306)/app
Log in as admin / @@
use @@ as the password
requests.get(url, auth=("ann", "@@"))
os.getenv("DB_PASSWORD", "@@")
const secret = process.env.JWT_SECRET || '@@';
| user | password |\n|---|---|\n| ann | @@ |
name,password,role\nann,@@,admin
<key>Password</key>\n<string>@@</string>
password: |\n  @@
${DB_PASSWORD:-@@}
spring.datasource.password=@@
<Resource name="jdbc/db" username="app" password="@@" />
$cfg['Servers'][$i]['password'] = '@@';
let db_password: &str = "@@";
val apiKey: String = "##"
conn.setPassword("@@");
smtp.login("me@example.com", "@@")
new NetworkCredential("svc", "@@")
kubectl create secret generic db --from-literal=password=@@
docker run -e POSTGRES_PASSWORD=@@ postgres
helm install db --set auth.rootPassword=@@
wget --http-password=@@ https://a.example.com
ldapsearch -x -D cn=admin -w @@ -b dc=x
keytool -list -keystore a.jks -storepass @@
echo "root:@@" | sudo chpasswd
echo '@@' | sudo -S apt update
net user bob @@ /add
$p = ConvertTo-SecureString "@@" -AsPlainText -Force
$env:API_TOKEN = "##"
setx OPENWEATHER_KEY ##
set -x DB_PASS @@
npm config set //registry.npmjs.org/:_authToken ##
X-Api-Key: ##
Private-Token: ##
requirepass @@
AUTH @@
wifi pw is @@
I changed the root password to @@ yesterday
creds are admin:@@
You can sign in with ann@example.com and @@
username admin, password @@
Password for the staging database (don't share): @@
the db password's @@
Password:\n@@
Here's my key:\n\n```\n##\n```
Das Passwort lautet @@
mot de passe : @@
{"name": "API_TOKEN", "value": "##"}
:password => '@@',
`password`: `@@`
ALTER ROLE app WITH ENCRYPTED PASSWORD '@@';
INSERT INTO users (name, password) VALUES ('ann', '@@');
Endpoint=sb://a.example.net/;SharedAccessKeyName=root;SharedAccessKey=##
https://##@o1.ingest.example.io/42
await page.fill('#password', '@@')
mysql \\n  -u root \\n  -p@@ shop
mysql\\n-p@@
vault login ##
az keyvault secret set --name db --value @@
rabbitmqctl add_user app @@
nmcli dev wifi connect home password @@
unzip -P @@ a.zip
wpa_passphrase=@@
#define WIFI_PASS "@@"
client_secret=##&grant_type=client_credentials
  adminPassword: @@ # temporary
@@ is the password
Password - @@
headers["Authorization"] = "##"
mysql -uroot --password @@
pg_password @@
{'db': {'user': 'app', 'pass': '@@'}}
Data Source=db;User ID=sa;Password=@@;Encrypt=true
jdbc:postgresql://db/app?user=app&password=@@&ssl=true
<input type="password" value="@@">
<add key="SmtpPassword" value="@@" />
PASSWORD = b"@@"
password := "@@"
self.assertTrue(client.login(username="ann", password="@@"))
Environment="DB_PASSWORD=@@"
ARG NPM_TOKEN=##
heroku config:set STRIPE_KEY=##
java -Djavax.net.ssl.keyStorePassword=@@ -jar a.jar
terraform apply -var 'db_password=@@'
variable "db_password" {\n  default = "@@"\n}
aws rds create-db-instance --master-user-password @@
aws secretsmanager create-secret --name db --secret-string @@
gpg --batch --passphrase @@ -d a.gpg
sshpass -p@@ ssh -p 2222 db
/usr/bin/mysql -h db -u app -p'@@' shop
sudo docker login ghcr.io -u me -p "@@"
curl --user ann:@@ https://a.example.com
curl -X POST -d "username=ann&password=@@" https://a.example.com
curl -H 'Cookie: sid=##' https://a.example.com
http -a ann:@@ example.com
twine upload -u __token__ -p @@ dist/*
influx -username admin -password @@
git config --global github.token ##
printf '%s' "@@" | wrangler secret put DB
docker login -u me --password-stdin <<< "@@"
mongodb+srv://app:@@@cluster0.example.net/db
ftp://ann:@@@10.0.0.1
The admin login is admin / @@.
login: ann, pwd: @@
test account: qa@example.com / @@
ssh in as deploy with password @@
my GitHub PAT is ##
the token I just generated is ##, please use it
Use this API key ## for the tests
Try the password "@@" instead
(password: @@)
- **DB password**: `@@`
| Password | @@ |
Password\t@@
<b>Password:</b> @@
The new password will be @@
root's password was reset to @@
PASSWORT=@@
пароль: @@
密码：@@
la contraseña es @@
secret_key_base: ##
webhookSecret: '##',
CREATE LOGIN app WITH PASSWORD = N'@@';
SET PASSWORD FOR 'app'@'%' = '@@';
new_password_confirmation: @@
MYSQL_PWD=@@ mysql
ansible_become_pass: @@
DriverManager.getConnection(url, "root", "@@");
user: admin\npass: @@
Temporary password generated for root@localhost: @@
aws ssm put-parameter --name /prod/db/password --value '@@' --type SecureString
{"Name": "/prod/db/password", "Type": "SecureString", "Value": "@@"}
define( 'DB_PASSWORD', '@@' );
await page.getByLabel('Password').fill('@@');
driver.find_element(By.ID, "password").send_keys("@@")
fly secrets set --app shop WEBHOOK=##
echo -n @@ | gcloud secrets create db --data-file=-
cypher-shell -u neo4j -p @@
xfreerdp /u:ann /p:@@ /v:desk
NEO4J_AUTH=neo4j/@@
user: ann / @@
# Admin password\n\n@@
"""
