-- | Suites for hazards_test.ts. SUITE chooses one, and the words in the file @faults@ break it, so one build serves all.
module Main (main) where

import Control.Concurrent (threadDelay)
import Control.Monad (forM_, when)
import System.Environment (getEnv)
import Test.Heni.Crash (recordCrashProbe)
import qualified Test.Heni.Hspec as H
import qualified Test.Heni.Tasty as T
import Test.Hspec
import Test.QuickCheck (Args (..), Property, arbitrary, forAllShow, ioProperty, property, stdArgs)
import Test.Tasty (TestTree, localOption, testGroup, withResource)
import Test.Tasty.HUnit (testCase)
import Test.Tasty.Providers (IsTest (..), singleTest, testPassed)
import Test.Tasty.Runners (Result (..), noPattern)

foreign import ccall unsafe "abort" abort :: IO ()

main :: IO ()
main = do
  faults <- words <$> readFile "faults"
  suite <- getEnv "SUITE"
  let has = (`elem` faults)
  case suite of
    "tasty" -> T.heniMain (tastySuite has)
    "hspec" -> H.heniHspec (hspecSuite has)
    "twice" -> H.heniHspec (hspecSuite has) >> T.heniMain (tastySuite has)
    _ -> recordCrashProbe "no \"adapter\", é" >> when (has "abort") abort

type Faults = String -> Bool
type Wrapper = String -> Args -> Property -> IO ()

-- | The tests that both frameworks run, in the group "suite".
examples :: Faults -> Wrapper -> [(String, IO ())]
examples has heniProperty =
  [ ("first", has "first" `shouldBe` False)
  , ("é~/\"☃\"", has "odd" `shouldBe` False)
  , ("throws", broken has "throws")
  , ("sleeps", when (has "sleeps") (threadDelay 60000000))
  , ("small", heniProperty (if has "misnamed" then "suite/other" else "suite/small") stdArgs (below "small"))
  , ("also small", heniProperty "suite/also small" stdArgs {maxSize = 50} (below "also"))
  , ("secret", heniProperty "suite/secret" stdArgs secret)
  , (if has "twin" then "first" else "last", has "last" `shouldBe` False)
  ]
  where
    below fault = property (\size -> not (has fault) || size < (3 :: Int))
    secret = forAllShow arbitrary (\password -> show (length password) ++ " characters") $ \password ->
      not (has "secret") || null (password :: String)

broken :: Faults -> String -> IO ()
broken has fault = when (has fault) (ioError (userError ("broken " ++ fault)))

tastySuite :: Faults -> TestTree
tastySuite has =
  testGroup "suite" $
    map (uncurry testCase) (examples has T.heniProperty)
      ++ [ withResource (broken has "setup") (\() -> broken has "teardown") $ \_ -> testCase "served" (broken has "served")
         , localOption noPattern (testCase "unfiltered" (has "unfiltered" `shouldBe` False))
         , singleTest "ignored" Ignored
         ]

-- | What @ignoreTest@ of tasty-expected-failure makes of a test.
data Ignored = Ignored

instance IsTest Ignored where
  run _ _ _ = pure (testPassed "") {resultShortDescription = "IGNORED"}
  testOptions = pure []

hspecSuite :: Faults -> Spec
hspecSuite has = describe "suite" $ do
  forM_ (examples has H.heniProperty) $ \(name, body) -> (if has "focus" && name == "first" then fit else it) name body
  before_ (broken has "setup") . afterAll_ (has "teardown" `shouldBe` False) $ it "served" (broken has "served")
  before_ (broken has "property-setup") $ it "native property" (property (\size -> not (has "native") || size < (3 :: Int)))
  it "pending property" . H.heniProperty "suite/pending property" stdArgs . ioProperty $ when (has "pending") pending
  beforeAll_ (has "setup-all" `shouldBe` False) $ forM_ ["one", "two"] (`it` True)
  parallel . forM_ [1 .. 20 :: Int] $ \number -> it (show number) (threadDelay 100 >> (has (show number) `shouldBe` False))
  xdescribe "off" . afterAll_ (pure ()) $ it "never runs" False
